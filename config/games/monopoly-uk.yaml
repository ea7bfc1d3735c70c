# The London board with the classic UK decks. Prices and rents are the US edition's, in pounds;
# printings differ in details, so check them against your own set.
kind: monopoly
title: Monopoly, UK edition
currency: £
board:
  # 0
  - Go
  - {name: Old Kent Road, group: brown, price: 60, house_cost: 50, rents: [2, 10, 30, 90, 160, 250]}
  - {name: Community Chest, draws: Community Chest}
  - {name: Whitechapel Road, group: brown, price: 60, house_cost: 50, rents: [4, 20, 60, 180, 320, 450]}
  - Income Tax
  - {name: King's Cross Station, group: station, price: 200, rents_by_owned: [25, 50, 100, 200]}
  - {name: The Angel Islington, group: light blue, price: 100, house_cost: 50, rents: [6, 30, 90, 270, 400, 550]}
  - {name: Chance, draws: Chance}
  - {name: Euston Road, group: light blue, price: 100, house_cost: 50, rents: [6, 30, 90, 270, 400, 550]}
  - {name: Pentonville Road, group: light blue, price: 120, house_cost: 50, rents: [8, 40, 100, 300, 450, 600]}
  # 10
  - {name: Just Visiting, jail: true}
  - {name: Pall Mall, group: pink, price: 140, house_cost: 100, rents: [10, 50, 150, 450, 625, 750]}
  - {name: Electric Company, group: utility, price: 150, dice_times: [4, 10]}
  - {name: Whitehall, group: pink, price: 140, house_cost: 100, rents: [10, 50, 150, 450, 625, 750]}
  - {name: Northumberland Avenue, group: pink, price: 160, house_cost: 100, rents: [12, 60, 180, 500, 700, 900]}
  - {name: Marylebone Station, group: station, price: 200, rents_by_owned: [25, 50, 100, 200]}
  - {name: Bow Street, group: orange, price: 180, house_cost: 100, rents: [14, 70, 200, 550, 750, 950]}
  - {name: Community Chest, draws: Community Chest}
  - {name: Marlborough Street, group: orange, price: 180, house_cost: 100, rents: [14, 70, 200, 550, 750, 950]}
  - {name: Vine Street, group: orange, price: 200, house_cost: 100, rents: [16, 80, 220, 600, 800, 1000]}
  # 20
  - Free Parking
  - {name: Strand, group: red, price: 220, house_cost: 150, rents: [18, 90, 250, 700, 875, 1050]}
  - {name: Chance, draws: Chance}
  - {name: Fleet Street, group: red, price: 220, house_cost: 150, rents: [18, 90, 250, 700, 875, 1050]}
  - {name: Trafalgar Square, group: red, price: 240, house_cost: 150, rents: [20, 100, 300, 750, 925, 1100]}
  - {name: Fenchurch Street Station, group: station, price: 200, rents_by_owned: [25, 50, 100, 200]}
  - {name: Leicester Square, group: yellow, price: 260, house_cost: 150, rents: [22, 110, 330, 800, 975, 1150]}
  - {name: Coventry Street, group: yellow, price: 260, house_cost: 150, rents: [22, 110, 330, 800, 975, 1150]}
  - {name: Water Works, group: utility, price: 150, dice_times: [4, 10]}
  - {name: Piccadilly, group: yellow, price: 280, house_cost: 150, rents: [24, 120, 360, 850, 1025, 1200]}
  # 30
  - {name: Go To Jail, to: jail}
  - {name: Regent Street, group: green, price: 300, house_cost: 200, rents: [26, 130, 390, 900, 1100, 1275]}
  - {name: Oxford Street, group: green, price: 300, house_cost: 200, rents: [26, 130, 390, 900, 1100, 1275]}
  - {name: Community Chest, draws: Community Chest}
  - {name: Bond Street, group: green, price: 320, house_cost: 200, rents: [28, 150, 450, 1000, 1200, 1400]}
  - {name: Liverpool Street Station, group: station, price: 200, rents_by_owned: [25, 50, 100, 200]}
  - {name: Chance, draws: Chance}
  - {name: Park Lane, group: dark blue, price: 350, house_cost: 200, rents: [35, 175, 500, 1100, 1300, 1500]}
  - Super Tax
  - {name: Mayfair, group: dark blue, price: 400, house_cost: 200, rents: [50, 200, 600, 1400, 1700, 2000]}
cards:
  Chance:
    - {name: Advance to Go, to: 0}
    - {name: Go to Jail, to: jail}
    - {name: Pall Mall, to: 11}
    - {name: Marylebone Station, to: 15}
    - {name: Trafalgar Square, to: 24}
    - {name: Mayfair, to: 39}
    - {name: Go Back Three, by: -3}
    - Get Out of Jail Free
    - {name: Pay or Collect, copies: 8}
  Community Chest:
    - {name: Advance to Go, to: 0}
    - {name: Go to Jail, to: jail}
    - {name: Old Kent Road, to: 1}
    - Get Out of Jail Free
    - {name: Pay or Collect, copies: 12}
