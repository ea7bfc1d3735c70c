# The US edition. Another file of this kind that leaves out `board` or `cards` gets these.
kind: monopoly
title: Monopoly
budget: 600
build_on: [orange, green]
moves_from: [0, 32, 22, 40]
board:
  # 0
  - Go
  - {name: Mediterranean Avenue, group: brown, price: 60, house_cost: 50, rents: [2, 10, 30, 90, 160, 250]}
  - {name: Community Chest, draws: Community Chest}
  - {name: Baltic Avenue, group: brown, price: 60, house_cost: 50, rents: [4, 20, 60, 180, 320, 450]}
  - Income Tax
  - {name: Reading Railroad, group: railroad, price: 200, rents_by_owned: [25, 50, 100, 200]}
  - {name: Oriental Avenue, group: light blue, price: 100, house_cost: 50, rents: [6, 30, 90, 270, 400, 550]}
  - {name: Chance, draws: Chance}
  - {name: Vermont Avenue, group: light blue, price: 100, house_cost: 50, rents: [6, 30, 90, 270, 400, 550]}
  - {name: Connecticut Avenue, group: light blue, price: 120, house_cost: 50, rents: [8, 40, 100, 300, 450, 600]}
  # 10
  - {name: Just Visiting, jail: true}
  - {name: St. Charles Place, group: pink, price: 140, house_cost: 100, rents: [10, 50, 150, 450, 625, 750]}
  - {name: Electric Company, group: utility, price: 150, dice_times: [4, 10]}
  - {name: States Avenue, group: pink, price: 140, house_cost: 100, rents: [10, 50, 150, 450, 625, 750]}
  - {name: Virginia Avenue, group: pink, price: 160, house_cost: 100, rents: [12, 60, 180, 500, 700, 900]}
  - {name: Pennsylvania Railroad, group: railroad, price: 200, rents_by_owned: [25, 50, 100, 200]}
  - {name: St. James Place, group: orange, price: 180, house_cost: 100, rents: [14, 70, 200, 550, 750, 950]}
  - {name: Community Chest, draws: Community Chest}
  - {name: Tennessee Avenue, group: orange, price: 180, house_cost: 100, rents: [14, 70, 200, 550, 750, 950]}
  - {name: New York Avenue, group: orange, price: 200, house_cost: 100, rents: [16, 80, 220, 600, 800, 1000]}
  # 20
  - Free Parking
  - {name: Kentucky Avenue, group: red, price: 220, house_cost: 150, rents: [18, 90, 250, 700, 875, 1050]}
  - {name: Chance, draws: Chance}
  - {name: Indiana Avenue, group: red, price: 220, house_cost: 150, rents: [18, 90, 250, 700, 875, 1050]}
  - {name: Illinois Avenue, group: red, price: 240, house_cost: 150, rents: [20, 100, 300, 750, 925, 1100]}
  - {name: B&O Railroad, group: railroad, price: 200, rents_by_owned: [25, 50, 100, 200]}
  - {name: Atlantic Avenue, group: yellow, price: 260, house_cost: 150, rents: [22, 110, 330, 800, 975, 1150]}
  - {name: Ventnor Avenue, group: yellow, price: 260, house_cost: 150, rents: [22, 110, 330, 800, 975, 1150]}
  - {name: Water Works, group: utility, price: 150, dice_times: [4, 10]}
  - {name: Marvin Gardens, group: yellow, price: 280, house_cost: 150, rents: [24, 120, 360, 850, 1025, 1200]}
  # 30
  - {name: Go To Jail, to: jail}
  - {name: Pacific Avenue, group: green, price: 300, house_cost: 200, rents: [26, 130, 390, 900, 1100, 1275]}
  - {name: North Carolina Avenue, group: green, price: 300, house_cost: 200, rents: [26, 130, 390, 900, 1100, 1275]}
  - {name: Community Chest, draws: Community Chest}
  - {name: Pennsylvania Avenue, group: green, price: 320, house_cost: 200, rents: [28, 150, 450, 1000, 1200, 1400]}
  - {name: Short Line, group: railroad, price: 200, rents_by_owned: [25, 50, 100, 200]}
  - {name: Chance, draws: Chance}
  - {name: Park Place, group: dark blue, price: 350, house_cost: 200, rents: [35, 175, 500, 1100, 1300, 1500]}
  - Luxury Tax
  - {name: Boardwalk, group: dark blue, price: 400, house_cost: 200, rents: [50, 200, 600, 1400, 1700, 2000]}
cards:
  Chance:
    - {name: Advance to Go, to: 0}
    - {name: Go to Jail, to: jail}
    - {name: Reading Railroad, to: 5}
    - {name: St. Charles Place, to: 11}
    - {name: Illinois Avenue, to: 24}
    - {name: Boardwalk, to: 39}
    - {name: Nearest Railroad, next: railroad, rent_times: 2, copies: 2}
    - {name: Nearest Utility, next: utility, roll_times: 10}
    - {name: Go Back Three, by: -3}
    - Get Out of Jail Free
    - {name: Pay or Collect, copies: 5}
  Community Chest:
    - {name: Advance to Go, to: 0}
    - {name: Go to Jail, to: jail}
    - Get Out of Jail Free
    - {name: Pay or Collect, copies: 13}
